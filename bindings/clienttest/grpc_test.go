//go:build integration

package clienttest

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/bindings/clienttest/shoppb"
)

type shopServer struct {
	shoppb.UnimplementedShopServer
	saved      chan *shoppb.Order
	watchEnded chan struct{}
}

func (s *shopServer) SaveOrder(_ context.Context, request *shoppb.SaveOrderRequest) (*shoppb.Order, error) {
	s.saved <- request.Order
	return request.Order, nil
}

func (*shopServer) Ping(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return new(emptypb.Empty), nil
}

// WatchOrders sends the orders up to 3. It then ends if it began at 1, fails if at 2, and otherwise waits.
func (s *shopServer) WatchOrders(request *shoppb.WatchOrdersRequest, stream grpc.ServerStreamingServer[shoppb.Order]) error {
	for id := request.FirstId; id <= 3; id++ {
		if err := stream.Send(&shoppb.Order{Id: id}); err != nil {
			return err
		}
	}
	switch request.FirstId {
	case 1:
		return nil
	case 2:
		return status.Error(codes.Unavailable, "the shop has closed")
	}
	<-stream.Context().Done()
	close(s.watchEnded)
	return nil
}

func newShop(t *testing.T) (shoppb.ShopClient, *shopServer) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server, shop := grpc.NewServer(), &shopServer{saved: make(chan *shoppb.Order, 2), watchEnded: make(chan struct{})}
	shoppb.RegisterShopServer(server, shop)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	return shoppb.NewShopClient(conn), shop
}

func TestIntegrationGRPCIsSentWhatGoSends(t *testing.T) {
	client, shop := newShop(t)
	lib := bind(t, "shop", client)
	extra, err := structpb.NewStruct(map[string]any{"gift": true})
	require.NoError(t, err)
	for order, want := range map[string]*shoppb.Order{
		`Order()`:                                         {},
		`Order(priority = 0, note = "")`:                  {Priority: new(int32), Note: wrapperspb.String("")},
		`Order(voucher_code = "")`:                        {Payment: &shoppb.Order_VoucherCode{}},
		`Order(status = "9")`:                             {Status: 9},
		`Order(card = OrderCard("4242"))`:                 {Payment: &shoppb.Order_Card_{Card: &shoppb.Order_Card{LastDigits: "4242"}}},
		`Order(hold = -1500.milliseconds)`:                {Hold: durationpb.New(-1500 * time.Millisecond)},
		`Order(placed_at = Instant.EPOCH)`:                {PlacedAt: timestamppb.New(time.Unix(0, 0))},
		`Order(signature = "ab".toBytes())`:               {Signature: []byte("ab")},
		`Order(extra = Json.from(mapOf("gift" to true)))`: {Extra: extra},
		`Order(7, "STATUS_PAID", listOf(OrderLine("pen", 2)), mapOf("a" to "b"))`: {
			Id: 7, Status: shoppb.Status_STATUS_PAID, Lines: []*shoppb.Order_Line{{Sku: "pen", Count: 2}}, Labels: map[string]string{"a": "b"},
		},
	} {
		assert.Equal(t, "true", prints(t, lib, "val order = "+order+`
			val saved = shop.saveOrder(SaveOrderRequest(order))
			shop.saveOrder(SaveOrderRequest(saved))
			println(saved == order)`), order)
		for range 2 {
			got := <-shop.saved
			assert.True(t, proto.Equal(want, got), "%s: %v", order, got)
		}
	}
}

func TestIntegrationGRPCRefusesWhatProtobufCannotSay(t *testing.T) {
	client, shop := newShop(t)
	for order, message := range map[string]string{
		`Order(status = "PAID")`:                        `order.status: "PAID" is not one of STATUS_UNSPECIFIED, STATUS_OPEN, STATUS_PAID`,
		`Order(status = "2")`:                           `"2" is not one of`,
		`Order(card = OrderCard(), voucher_code = "x")`: "order.voucher_code: it is one of a set of fields of which only one can be given",
	} {
		_, err := autolang.Run("shop.saveOrder(SaveOrderRequest("+order+"))", []*bindings.Library{bind(t, "shop", client)})
		assert.ErrorContains(t, err, message)
	}
	assert.Empty(t, shop.saved)
}

func TestIntegrationGRPCStreamsAreSequences(t *testing.T) {
	client, shop := newShop(t)
	lib := bind(t, "shop", client)
	assert.Equal(t, []string{"Ping", "SaveOrder", "WatchOrders"}, compileAll(t, lib))
	assert.Contains(t, leftOut(lib), "ImportOrders")
	assert.Equal(t, "[1, 2, 3]\nrpc error: code = Unavailable desc = the shop has closed\n3", prints(t, lib, `
		shop.ping()
		println(shop.watchOrders(WatchOrdersRequest(1)).map { it.id }.toList())
		try { shop.watchOrders(WatchOrdersRequest(2)).toList() } catch (e: HostException) { println(e.message) }
		println(shop.watchOrders(WatchOrdersRequest(3)).first().id)`))
	<-shop.watchEnded
}
